//go:build !wasip1

package kubehale

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

// Case is an object and all that the host would tell a rule about it, for go test.
//
// Objects and params are JSON text, or anything that encoding/json can encode. There is no
// sandbox here: no fuel, and the manifest's `reads` and `lookups` are not applied.
type Case struct {
	Object any
	Params any
	// Now is 2026-01-01T00:00:00Z unless set.
	Now time.Time
	// Related is what lookups can find. A kind with no object here cannot be seen.
	Related []any
	// ReportsStatus is nil if the host cannot tell.
	ReportsStatus *bool
}

// running is the case that the host's functions answer from. Parallel tests take turns.
var running struct {
	sync.Mutex
	Case
	params, namespace string
	related           []*Object
}

// Judge runs the rule, its checks included. The error says that it refused its params, or broke.
func (c Case) Judge(rule *Rule) (Verdict, error) {
	var texts []string
	for _, part := range append([]any{c.Object, c.Params}, c.Related...) {
		text, err := encode(part)
		if err != nil {
			return Verdict{}, fmt.Errorf("the case holds what is not JSON: %w", err)
		}
		texts = append(texts, text)
	}
	running.Lock()
	defer running.Unlock()
	running.Case, running.params, running.namespace, running.related = c, texts[1], newObject(texts[0]).Namespace(), nil
	for _, text := range texts[2:] {
		running.related = append(running.related, newObject(text))
	}
	slices.SortFunc(running.related, func(a, b *Object) int { return cmp.Compare(a.Name(), b.Name()) })

	if err := rule.acceptParams(); err != nil {
		return Verdict{}, err
	}
	return rule.evaluate(texts[0])
}

func encode(value any) (string, error) {
	switch text := value.(type) {
	case string:
		value = json.RawMessage(text)
	case []byte:
		value = json.RawMessage(text)
	}
	encoded, err := json.Marshal(value)
	return string(encoded), err
}

func hostParams() string { return running.params }

func hostNow() int64 {
	if running.Now.IsZero() {
		return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	return running.Now.Unix()
}

func hostReportsStatus() (reports, known bool) {
	known = running.ReportsStatus != nil
	return known && *running.ReportsStatus, known
}

func hostLog(message string) { fmt.Fprintln(os.Stderr, message) }

func hostLookup(apiVersion, kind string, which Selection) (texts []string, seen bool) {
	for _, object := range running.related {
		if object.APIVersion() != apiVersion || object.Kind() != kind {
			continue
		}
		seen = true
		if cmp.Or(object.Namespace(), running.namespace) == running.namespace && which.selects(object) {
			texts = append(texts, object.String())
		}
	}
	return texts, seen
}
