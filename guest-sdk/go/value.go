package kubehale

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
	"time"
)

// Value is a JSON value inside an [Object], or the absence of one.
//
// Reading never fails: a field that is missing, or of another type than asked for, is absent.
type Value struct {
	raw string
}

// Get gives a member of an object.
func (v Value) Get(key string) Value {
	var found Value
	for name, value := range v.Entries() {
		if name == key {
			found = value
		}
	}
	return found
}

// At gives the value at a path of keys joined by dots. Use [Value.Get] for a key with a dot in it.
func (v Value) At(path string) Value {
	for key := range strings.SplitSeq(path, ".") {
		v = v.Get(key)
	}
	return v
}

// Items goes through the elements of an array; any other value has none.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		item, rest := cutValue(inside(v.raw, "["))
		for item != "" && yield(Value{item}) {
			item, rest = cutValue(rest)
		}
	}
}

// Entries goes through the members of an object; any other value has none.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, rest := cutValue(inside(v.raw, "{")); key != ""; key, rest = cutValue(rest) {
			var value string
			value, rest = cutValue(rest)
			if !yield(Value{key}.Text(), Value{value}) {
				return
			}
		}
	}
}

// Exists reports whether there is a value other than null.
func (v Value) Exists() bool {
	return v.raw != "" && v.raw != "null"
}

// IsEmpty reports whether the value is absent, null, "", [] or {}.
func (v Value) IsEmpty() bool {
	if v.Exists() && (v.raw[0] == '[' || v.raw[0] == '{') {
		return strings.TrimSpace(v.raw[1:len(v.raw)-1]) == ""
	}
	return !v.Exists() || v.raw == `""`
}

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool {
	return v.raw == "true"
}

// Text gives the value if it is a string, else "".
func (v Value) Text() string {
	if !v.isString() {
		return ""
	}
	if strings.IndexByte(v.raw, '\\') < 0 {
		return v.raw[1 : len(v.raw)-1]
	}
	var text string
	_ = v.Decode(&text) // Any JSON string fits.
	return text
}

func (v Value) isString() bool {
	return len(v.raw) >= 2 && v.raw[0] == '"'
}

// Int gives the value if it is an integer or a string of one. 3.0 counts as an integer.
func (v Value) Int() (int64, bool) {
	digits := strings.TrimSuffix(v.raw, ".0")
	if v.isString() {
		digits = v.Text()
	}
	if digits == "" {
		return 0, false
	}
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0, false
	}
	return number, true
}

// IntOr gives what [Value.Int] does, else otherwise. Kubernetes leaves out counters that are zero.
func (v Value) IntOr(otherwise int64) int64 {
	if number, found := v.Int(); found {
		return number
	}
	return otherwise
}

// Float gives the value if it is a number.
func (v Value) Float() (float64, bool) {
	number, err := strconv.ParseFloat(v.raw, 64)
	return number, err == nil
}

// Time gives the value, in whole seconds, if it is an RFC 3339 time.
func (v Value) Time() (time.Time, bool) {
	moment, err := time.ParseInLocation(time.RFC3339, v.Text(), time.UTC)
	return moment.Truncate(time.Second), err == nil
}

// Decode stores the value in target, as [json.Unmarshal] does. An absent value leaves target as it is.
func (v Value) Decode(target any) error {
	if !v.Exists() {
		return nil
	}
	return json.Unmarshal([]byte(v.raw), target)
}

// String gives a string without its quotes, any other value as JSON, and an absent one as "".
func (v Value) String() string {
	if v.isString() {
		return v.Text()
	}
	return v.raw
}
