// The health of a {{kind}}.
package main

import "kubehale.dev/kubehale"

var rule = kubehale.Register(health)

// health is not called for an object that is being deleted, is paused, or has a stale status.
func health(object *kubehale.Object) (kubehale.Verdict, error) {
	ready, found := object.Condition("Ready")
	switch {
	case !found:
		return kubehale.Progressing.With("NotReported", "the controller has not reported a Ready condition yet"), nil
	case ready.IsTrue():
		return kubehale.Healthy.Because(ready), nil
	case ready.Reason == "InvalidConfig":
		// Failed ends a wait, so keep it for what no retry can mend.
		return kubehale.Failed.Because(ready), nil
	default:
		return kubehale.Progressing.Because(ready), nil
	}
}

// main never runs, but Go wants one.
func main() {}
