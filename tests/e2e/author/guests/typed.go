package main

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"kubehale.dev/kubehale"
)

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

var rule = kubehale.Register(func(object *kubehale.Object) (kubehale.Verdict, error) {
	var widget Widget
	if err := object.Decode(&widget); err != nil {
		return kubehale.Verdict{}, err
	}
	if ready := meta.FindStatusCondition(widget.Status.Conditions, "Ready"); ready != nil {
		return kubehale.Healthy.With(ready.Reason, "ready for "+time.Since(ready.LastTransitionTime.Time).String()), nil
	}
	return kubehale.Progressing.With("NotReported", ""), nil
})

func main() {}
