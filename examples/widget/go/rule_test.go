package main

import (
	"slices"
	"testing"

	"kubehale.dev/kubehale"
)

func TestAWidgetPastItsGraceNamesItsFailedPods(t *testing.T) {
	verdict, err := kubehale.Case{
		Object: `{"metadata": {"uid": "blue"}, "status": {"conditions":
			[{"type": "Ready", "status": "False", "lastTransitionTime": "2025-12-31T23:59:00Z"}]}}`,
		Params: map[string]int{"graceSeconds": 60},
		Related: []any{`{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed", "message": "evicted"},
			"metadata": {"name": "blue-0", "ownerReferences": [{"uid": "blue"}]}}`},
	}.Judge(rule)
	causes := []kubehale.Cause{{APIVersion: "v1", Kind: "Pod", Name: "blue-0", Message: "evicted"}}
	if err != nil || verdict.Status != kubehale.Degraded || !slices.Equal(verdict.Causes, causes) {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
