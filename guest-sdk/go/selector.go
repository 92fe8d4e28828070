//go:build !wasip1

package kubehale

import (
	"regexp"
	"slices"
	"strings"
)

// requirement is one part of a label selector: a negation, a key, an operator and its values.
var requirement = regexp.MustCompile(`(!?)\s*([\w./-]+)\s*(?:(in|notin)\s*\(([^)]*)\)|(!=|==?)\s*([\w.-]*))?`)

// selects does for a [Case] what the host does for a component.
func (s Selection) selects(object *Object) bool {
	switch s.by {
	case byName:
		return object.Name() == s.value
	case byOwner:
		owners := slices.Collect(object.At("metadata.ownerReferences").Items())
		return s.value != "" && slices.ContainsFunc(owners, func(owner Value) bool { return owner.Get("uid").Text() == s.value })
	}
	for _, part := range requirement.FindAllStringSubmatch(s.value, -1) {
		operator, values := part[1]+part[3]+part[5], strings.Split(part[4]+part[6], ",")
		label, holds := object.Label(part[2])
		if operator != "" && operator != "!" {
			holds = holds && slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == label })
		}
		if isNegated := operator == "!" || operator == "!=" || operator == "notin"; holds == isNegated {
			return false
		}
	}
	return true
}
