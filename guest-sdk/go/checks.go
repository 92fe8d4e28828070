package kubehale

import "strings"

// Check is a set of the checks that are made, in this order, before a rule's function is called.
type Check uint

const (
	// Deletion calls an object with metadata.deletionTimestamp terminating.
	Deletion Check = 1 << iota
	// Paused calls an object with spec.paused or spec.suspend suspended.
	Paused
	// Generation calls an object whose status.observedGeneration is behind progressing.
	Generation
)

func settle(object *Object, skipped Check) (Verdict, bool) {
	if skipped&Deletion == 0 && !object.metadata.Get("deletionTimestamp").IsEmpty() {
		var finalizers []string
		for finalizer := range object.metadata.Get("finalizers").Items() {
			finalizers = append(finalizers, finalizer.Text())
		}
		message := "being deleted"
		if len(finalizers) > 0 {
			message += "; waiting for finalizers: " + strings.Join(finalizers, ", ")
		}
		return Terminating.With("Deleting", message), true
	}
	if skipped&Paused == 0 && object.spec.Get("paused").IsTrue() {
		return Suspended.With("Paused", "spec.paused is true"), true
	}
	if skipped&Paused == 0 && object.spec.Get("suspend").IsTrue() {
		return Suspended.With("Suspended", "spec.suspend is true"), true
	}
	if skipped&Generation == 0 {
		if lag := object.lagOf(object.status); lag.isStale() {
			return lag.verdict(), true
		}
	}
	return Verdict{}, false
}
