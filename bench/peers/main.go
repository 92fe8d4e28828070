// Times another tool's way of judging objects, from JSON bytes to verdict, on one core.
//
// Usage: peers OBJECTS.jsonl kstatus | gopher-lua SCRIPT | cel-go EXPRESSION
//
// For each line of standard input it times one round, and prints the microseconds for one object
// and whether each object was found healthy.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The same as in ../src/timing.rs.
const roundLength = 40 * time.Millisecond

type result struct {
	Micros  float64 `json:"micros"`
	Healthy []bool  `json:"healthy"`
}

func main() {
	runtime.GOMAXPROCS(1)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(arguments []string) error {
	isHealthy, err := choose(arguments)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(arguments[0])
	if err != nil {
		return err
	}
	objects := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		measured, err := round(isHealthy, objects)
		if err == nil {
			err = json.NewEncoder(os.Stdout).Encode(measured)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func choose(arguments []string) (judge, error) {
	switch {
	case len(arguments) == 2 && arguments[1] == "kstatus":
		return kstatus, nil
	case len(arguments) == 3 && arguments[1] == "gopher-lua":
		return luaScript(arguments[2])
	case len(arguments) == 3 && arguments[1] == "cel-go":
		return celExpression(arguments[2])
	}
	return nil, errors.New("usage: peers OBJECTS.jsonl kstatus | gopher-lua SCRIPT | cel-go EXPRESSION")
}

func round(isHealthy judge, objects [][]byte) (result, error) {
	healthy := make([]bool, len(objects))
	pass := func() (err error) {
		for at, text := range objects {
			var object unstructured.Unstructured
			if err = object.UnmarshalJSON(text); err == nil {
				healthy[at], err = isHealthy(&object)
			}
			if err != nil {
				return fmt.Errorf("object %d: %w", at+1, err)
			}
		}
		return nil
	}
	start, calls := processorTime(), 0
	for ; processorTime()-start < roundLength; calls += len(objects) {
		if err := pass(); err != nil {
			return result{}, err
		}
	}
	return result{float64((processorTime() - start).Microseconds()) / float64(calls), healthy}, nil
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
