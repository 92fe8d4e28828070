package kubehale

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strings"
	"time"
)

// Condition is one entry of a list of conditions.
//
// One whose observedGeneration is below the object's generation is stale: it is neither true nor
// false, and a verdict given [Status.Because] of it is progressing.
type Condition struct {
	Type string
	// Status is "True" or "False", however the object spells it; any other word as it stands.
	Status  string
	Reason  string
	Message string
	// Value is the whole entry, for other fields such as severity.
	Value Value
	lag   lag
}

// IsTrue reports whether the status is True, and the condition is not stale.
func (c Condition) IsTrue() bool { return c.Status == "True" && !c.IsStale() }

// IsFalse reports whether the status is False, and the condition is not stale.
func (c Condition) IsFalse() bool { return c.Status == "False" && !c.IsStale() }

// IsStale reports whether the condition was written for an older generation of the object.
func (c Condition) IsStale() bool { return c.lag.isStale() }

// OfAnyGeneration gives the same condition, never stale: for a controller that does not rewrite
// it with each generation.
func (c Condition) OfAnyGeneration() Condition {
	c.lag.current = noGeneration
	return c
}

// Since gives lastTransitionTime.
func (c Condition) Since() (time.Time, bool) { return c.Value.Get("lastTransitionTime").Time() }

// Condition gives the condition of this type in status.conditions.
func (o *Object) Condition(conditionType string) (Condition, bool) {
	return o.ConditionIn(o.status.Get("conditions"), conditionType)
}

// ConditionIn gives the condition of this type in another list, such as one parent's of a Gateway
// API route. Of several with one type the newest counts, wherever it stands.
func (o *Object) ConditionIn(list Value, conditionType string) (newest Condition, found bool) {
	for entry := range list.Items() {
		if entry.Get("type").Text() != conditionType {
			continue
		}
		if condition := o.readCondition(entry); !found || condition.isNewerThan(newest) {
			newest, found = condition, true
		}
	}
	return newest, found
}

// Conditions goes through status.conditions in the object's order, which means nothing.
func (o *Object) Conditions() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		for entry := range o.status.Get("conditions").Items() {
			if !yield(o.readCondition(entry)) {
				return
			}
		}
	}
}

func (o *Object) readCondition(entry Value) Condition {
	condition := Condition{Value: entry, lag: o.lagOf(entry)}
	for key, value := range entry.Entries() {
		switch key {
		case "type":
			condition.Type = value.Text()
		case "status":
			condition.Status = truth(value)
		case "reason":
			condition.Reason = value.Text()
		case "message":
			condition.Message = value.Text()
		}
	}
	return condition
}

func truth(status Value) string {
	for _, word := range [...]string{"True", "False"} {
		if strings.EqualFold(status.String(), word) {
			return word
		}
	}
	return status.Text()
}

// isNewerThan settles ties by content, so that the order of a list plays no part.
func (c Condition) isNewerThan(other Condition) bool {
	since, _ := c.Since()
	otherSince, _ := other.Since()
	if order := cmp.Or(cmp.Compare(c.lag.observed, other.lag.observed), since.Compare(otherSince)); order != 0 {
		return order > 0
	}
	if (c.Status == "True") != (other.Status == "True") {
		return other.Status == "True"
	}
	return c.Value.raw > other.Value.raw
}

const noGeneration = math.MinInt64

// lag holds the generation that a status or a condition was written for, and the object's.
type lag struct {
	observed, current int64
}

func (o *Object) lagOf(report Value) lag {
	return lag{report.Get("observedGeneration").IntOr(noGeneration), o.generation.IntOr(noGeneration)}
}

func (l lag) isStale() bool { return l.observed != noGeneration && l.observed < l.current }

func (l lag) verdict() Verdict {
	message := fmt.Sprintf("waiting for the controller to see generation %d; the status is for %d", l.current, l.observed)
	return Verdict{Status: Progressing, Reason: "GenerationNotObserved", Message: message, stale: true}
}
