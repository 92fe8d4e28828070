package kubehale

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Status says how an object is doing.
type Status string

const (
	// Healthy is doing what its spec asks, or finished successfully.
	Healthy Status = "healthy"
	// Progressing is on its way; waiting is the right thing to do.
	Progressing Status = "progressing"
	// Suspended is paused until a person acts. A pause that ends by itself is Progressing.
	Suspended Status = "suspended"
	// Degraded is not working, but may recover by itself.
	Degraded Status = "degraded"
	// Failed will not recover without a change. It ends a wait, so say it only when no retry can help.
	Failed Status = "failed"
	// Terminating is being deleted.
	Terminating Status = "terminating"
	// Unknown is for an object that does not say.
	Unknown Status = "unknown"
)

// statuses is in the order of the rule interface.
var statuses = []Status{Healthy, Progressing, Suspended, Degraded, Failed, Terminating, Unknown}

// Verdict is a status with its explanation. A message of more than 4 KiB is cut short on its way
// to the host, as are causes past the 32nd.
type Verdict struct {
	Status Status
	// Reason is one CamelCase word for programs.
	Reason string
	// Message is one sentence for people: counts, names and the cause.
	Message string
	// Serving says that the object serves its users although it is not healthy.
	Serving bool
	// Tolerable lets the object pass although it is not healthy, as a CronJob that is parked on purpose.
	Tolerable bool
	// Finished says that it has run to its end, so the verdict stands even if it is then deleted.
	Finished bool
	// RecheckAfter, if positive, asks to be judged again after this long even if nothing changes.
	RecheckAfter time.Duration
	// Causes are other objects that explain the verdict.
	Causes []Cause

	stale bool
}

// Cause is another object that explains a verdict, such as a Deployment's crashing Pod.
type Cause struct {
	APIVersion, Kind, Name, Message string
}

// Cause names this object as the cause of another's verdict.
func (o *Object) Cause(message string) Cause {
	return Cause{APIVersion: o.APIVersion(), Kind: o.Kind(), Name: o.Name(), Message: message}
}

// With gives a verdict of this status.
func (s Status) With(reason, message string) Verdict {
	return Verdict{Status: s, Reason: reason, Message: message}
}

// Because gives a verdict of this status, with the reason and message of a condition.
// If that is stale, the verdict is progressing, says so, and cannot be made tolerable or finished.
func (s Status) Because(condition Condition) Verdict {
	switch {
	case condition.IsStale():
		return condition.lag.verdict()
	case condition.Status == "True":
		return s.With(cmp.Or(condition.Reason, condition.Type), condition.Message)
	default:
		state := condition.Type + " is " + cmp.Or(condition.Status, "not set")
		return s.With(cmp.Or(condition.Reason, "Not"+condition.Type), cmp.Or(condition.Message, state))
	}
}

// sealed gives the verdict as the host takes it: valid UTF-8, at most 32 causes and 64 KiB.
func (v Verdict) sealed() (Verdict, error) {
	if !slices.Contains(statuses, v.Status) {
		return Verdict{}, fmt.Errorf("the verdict's status is %q; use one such as kubehale.Healthy", v.Status)
	}
	v.Tolerable, v.Finished = v.Tolerable && !v.stale, v.Finished && !v.stale
	v.Reason, v.Message = clip(v.Reason, 256), clip(v.Message, 4096)
	v.Causes = slices.Clone(v.Causes[:min(len(v.Causes), 32)])
	for i, c := range v.Causes {
		v.Causes[i] = Cause{clip(c.APIVersion, 256), clip(c.Kind, 256), clip(c.Name, 256), clip(c.Message, 1024)}
	}
	return v, nil
}

func clip(text string, limit int) string {
	text = validText(text)
	if len(text) <= limit {
		return text
	}
	end := limit - len("…")
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
