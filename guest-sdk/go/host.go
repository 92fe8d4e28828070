package kubehale

import (
	"fmt"
	"iter"
	"time"
)

// Params stores the parameters that the user bound to this rule in target, as json.Unmarshal does.
// What the user left out stays as it is, so set defaults first.
func Params(target any) error {
	if err := (Value{hostParams()}).Decode(target); err != nil {
		return fmt.Errorf("cannot decode params: %w", err)
	}
	return nil
}

// Now gives the time of the evaluation. In a component time.Now does too; under go test only this does.
func Now() time.Time { return time.Unix(hostNow(), 0).UTC() }

// ReportsStatus tells whether the object's kind has a status subresource or a status in its
// schema, if the host knows.
func ReportsStatus() (reports, known bool) { return hostReportsStatus() }

// Logf writes a line for the rule's author, which users see only on request. So does printing.
func Logf(format string, arguments ...any) { hostLog(validText(fmt.Sprintf(format, arguments...))) }

// Selection says which objects of a kind to look up, in the object's namespace unless the kind is
// cluster-scoped.
type Selection struct {
	by    uint32
	value string
}

// The cases of the rule interface's `selection`.
const (
	byName uint32 = iota
	byLabels
	byOwner
)

// Named selects the object with this name.
func Named(name string) Selection { return Selection{byName, name} }

// Labelled selects those that match a label selector, as kubectl writes it.
func Labelled(selector string) Selection { return Selection{byLabels, selector} }

// OwnedBy selects those whose owner references name this uid.
func OwnedBy(uid string) Selection { return Selection{byOwner, uid} }

// Lookup gives related objects, sorted by name. The manifest must declare the kind under `lookups`.
// If the host cannot see that kind, which is not the same as there being no such object, seen is
// false and there are none.
func Lookup(apiVersion, kind string, which Selection) (objects iter.Seq[*Object], seen bool) {
	texts, seen := hostLookup(apiVersion, kind, which)
	return func(yield func(*Object) bool) {
		for _, text := range texts {
			if !yield(newObject(text)) {
				return
			}
		}
	}, seen
}
