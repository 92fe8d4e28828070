// Times another tool's way of judging objects, from JSON bytes to verdict, on one core.
//
// Usage: peers OBJECTS.jsonl kstatus | gopher-lua SCRIPT | cel-go EXPRESSION
//
// It prints the microseconds for one object, and whether each object was found healthy.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The same as in ../src/timing.rs.
const (
	rounds      = 15
	roundLength = 40 * time.Millisecond
)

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
	measured, err := measure(isHealthy, bytes.Split(bytes.TrimSpace(text), []byte("\n")))
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(measured)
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

func measure(isHealthy judge, objects [][]byte) (result, error) {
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
	// The first round only warms up.
	micros := make([]float64, 1+rounds)
	for round := range micros {
		start, calls := processorTime(), 0
		for ; processorTime()-start < roundLength; calls += len(objects) {
			if err := pass(); err != nil {
				return result{}, err
			}
		}
		micros[round] = float64((processorTime() - start).Microseconds()) / float64(calls)
	}
	slices.Sort(micros[1:])
	return result{micros[1+rounds/2], healthy}, nil
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
