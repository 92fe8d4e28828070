package main

import (
	"testing"

	"kubehale.dev/kubehale"
)

func TestReadyIsHealthy(t *testing.T) {
	object := `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`
	verdict, err := kubehale.Case{Object: object}.Judge(rule)
	if err != nil || verdict.Status != kubehale.Healthy {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
