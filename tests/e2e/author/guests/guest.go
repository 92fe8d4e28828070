package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"kubehale.dev/kubehale"
)

var rule = kubehale.Register(func(object *kubehale.Object) (kubehale.Verdict, error) {
	// The way to read an operator's own API struct.
	var guest struct{ Spec struct{ Do, Target string } }
	if err := object.Decode(&guest); err != nil {
		return kubehale.Verdict{}, err
	}
	if got := try(guest.Spec.Do, guest.Spec.Target); got != "" {
		return kubehale.Healthy.With("Got", got), nil
	}
	return kubehale.Unknown.With("Nothing", ""), nil
})

func try(action, target string) string {
	switch action {
	case "file":
		content, _ := os.ReadFile(target)
		return string(content)
	case "socket":
		if _, err := net.Dial("tcp", target); err == nil {
			return "connected"
		}
	case "environment":
		return os.Getenv(target)
	case "sleep":
		duration, _ := time.ParseDuration(target + "s")
		time.Sleep(duration)
	case "loop":
		for {
		}
	case "print":
		fmt.Print(target)
	case "clock":
		return fmt.Sprint(time.Now().Unix())
	case "fatal":
		log.Fatal(target)
	case "goroutine":
		go panic(target)
		time.Sleep(time.Second)
	case "lookup":
		pods, _ := kubehale.Lookup("v1", "Pod", kubehale.Labelled(""))
		bytes := 0
		for pod := range pods {
			bytes += len(pod.At("spec.padding").Text())
		}
		return fmt.Sprint(bytes)
	default:
		panic(target) // throws here
	}
	return ""
}

func main() {}
