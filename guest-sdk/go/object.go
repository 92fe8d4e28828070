package kubehale

import (
	"fmt"
	"strings"
)

// Object is a Kubernetes object. Read it by path, or decode it into the operator's own API struct.
type Object struct {
	whole, apiVersion, kind, metadata, spec, status Value
	generation                                      Value
}

func newObject(text string) *Object {
	object := &Object{whole: Value{strings.TrimSpace(text)}}
	for key, value := range object.whole.Entries() {
		if field := object.field(key); field != nil {
			*field = value
		}
	}
	object.generation = object.metadata.Get("generation")
	return object
}

// field gives the place where a top-level field is kept at hand, if it is.
func (o *Object) field(key string) *Value {
	switch key {
	case "apiVersion":
		return &o.apiVersion
	case "kind":
		return &o.kind
	case "metadata":
		return &o.metadata
	case "spec":
		return &o.spec
	case "status":
		return &o.status
	}
	return nil
}

// At gives the value at a path of keys joined by dots, such as "status.readyReplicas".
func (o *Object) At(path string) Value {
	key, rest, isNested := strings.Cut(path, ".")
	switch field := o.field(key); {
	case field == nil:
		return o.whole.At(path)
	case isNested:
		return field.At(rest)
	default:
		return *field
	}
}

// Decode stores the object in target, as json.Unmarshal does. Fields that the manifest's `reads`
// leaves out stay as they are.
func (o *Object) Decode(target any) error {
	if err := o.whole.Decode(target); err != nil {
		return fmt.Errorf("cannot decode the %s: %w", o.Kind(), err)
	}
	return nil
}

// APIVersion gives apiVersion, such as "apps/v1".
func (o *Object) APIVersion() string { return o.apiVersion.Text() }

// Kind gives kind, such as "Deployment".
func (o *Object) Kind() string { return o.kind.Text() }

// Name gives metadata.name.
func (o *Object) Name() string { return o.metadata.Get("name").Text() }

// Namespace gives metadata.namespace.
func (o *Object) Namespace() string { return o.metadata.Get("namespace").Text() }

// UID gives metadata.uid.
func (o *Object) UID() string { return o.metadata.Get("uid").Text() }

// Label gives the value of a label, if the object has it.
func (o *Object) Label(key string) (string, bool) {
	label := o.metadata.Get("labels").Get(key)
	return label.Text(), label.isString()
}

// Annotation gives the value of an annotation, if the object has it.
func (o *Object) Annotation(key string) (string, bool) {
	annotation := o.metadata.Get("annotations").Get(key)
	return annotation.Text(), annotation.isString()
}

// String gives the object as JSON.
func (o *Object) String() string { return o.whole.raw }
