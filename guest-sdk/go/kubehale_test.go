//go:build !wasip1

package kubehale

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

// read rebuilds a value with nothing but the scanner.
func read(v Value) any {
	switch {
	case v.isString():
		return v.Text()
	case v.raw[0] == '[':
		items := []any{}
		for item := range v.Items() {
			items = append(items, read(item))
		}
		return items
	case v.raw[0] == '{':
		entries := map[string]any{}
		for key := range v.Entries() {
			entries[key] = read(v.Get(key))
		}
		return entries
	case !v.Exists():
		return nil
	}
	if number, found := v.Float(); found {
		return number
	}
	return v.IsTrue()
}

func FuzzScanningAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,{"b":"]}\\"}],"":null,"a\u0062":"\"\ud83d\ude00","t":true,"t":false}`,
		"[ { \"a\" :\t[ ] } ,\n1 , \"\" , [[{}]] ]",
		`7`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want any
		if json.Unmarshal([]byte(text), &want) != nil || validText(text) != text {
			t.Skip()
		}
		if got := read(Value{strings.TrimSpace(text)}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}

func healthy(*Object) (Verdict, error) { return Healthy.With("Fine", ""), nil }

func TestEachCheckCanBeSkipped(t *testing.T) {
	object := `{"metadata": {"deletionTimestamp": "x", "generation": 2}, "spec": {"paused": true}, "status": {"observedGeneration": -1}}`
	for skipped, want := range map[Check]Status{
		0: Terminating, Deletion: Suspended, Deletion | Paused: Progressing, Deletion | Paused | Generation: Healthy,
	} {
		if got, err := (Case{Object: object}).Judge(Register(healthy, Skip(skipped))); got.Status != want {
			t.Errorf("skipping %b: got %v, %v, want %s", skipped, got, err, want)
		}
	}
}

func TestAStaleConditionIsNeverTolerable(t *testing.T) {
	rule := Register(func(object *Object) (Verdict, error) {
		ready, _ := object.Condition("Ready")
		verdict := Suspended.Because(ready)
		verdict.Tolerable = true
		return verdict, nil
	})
	object := `{"metadata": {"generation": 2}, "status": {"conditions": [{"type": "Ready", "observedGeneration": 1}]}}`
	if got, _ := (Case{Object: object}).Judge(rule); got.Status != Progressing || got.Tolerable {
		t.Errorf("got %+v", got)
	}
}

func TestWhatBreaksIsAnError(t *testing.T) {
	for want, rule := range map[string]*Rule{
		`status is ""`:     Register(func(*Object) (Verdict, error) { return Verdict{}, nil }),
		"kubehale_test.go": Register(func(*Object) (Verdict, error) { return *map[int]*Verdict{}[0], nil }),
		"refused":          Register(healthy, CheckParams(func() error { return errors.New("refused") })),
	} {
		if _, err := (Case{Object: "{}"}).Judge(rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLabelSelectors(t *testing.T) {
	object := newObject(`{"metadata": {"labels": {"app.io/name": "web", "tier": "in"}}}`)
	for selector, want := range map[string]bool{
		"": true, "app.io/name=web,tier==in": true, "tier in (a, in), !old": true, "old!=x,old notin (x)": true, "tier": true,
		"tier!=in": false, "old": false, "!tier": false, "tier notin (in)": false, "tier=in,old=": false,
	} {
		if got := Labelled(selector).selects(object); got != want {
			t.Errorf("%q: got %v", selector, got)
		}
	}
}
