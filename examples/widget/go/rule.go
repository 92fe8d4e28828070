// The health of Acme's Widget: its Ready condition, and enough replicas behind it.
package main

import (
	"fmt"
	"time"

	"kubehale.dev/kubehale"
)

var rule = kubehale.Register(health)

func health(widget *kubehale.Object) (kubehale.Verdict, error) {
	wanted, up := widget.At("spec.replicas").IntOr(1), widget.At("status.readyReplicas").IntOr(0)
	if wanted < 0 {
		panic("spec.replicas is negative")
	}
	ready, found := widget.Condition("Ready")
	switch {
	case !found:
		return kubehale.Progressing.With("NotReported", "the controller has not seen it yet"), nil
	case ready.IsTrue() && up >= wanted:
		return kubehale.Healthy.Because(ready), nil
	case ready.IsTrue():
		verdict := kubehale.Progressing.With("ScalingUp", fmt.Sprintf("%d of %d replicas ready", up, wanted))
		verdict.Serving = up > 0
		return verdict, nil
	case !ready.IsFalse():
		return kubehale.Unknown.Because(ready), nil
	case ready.Reason == "InvalidConfig":
		return kubehale.Failed.Because(ready), nil
	default:
		return notReady(widget, ready)
	}
}

// notReady gives a Widget some time to become ready. After that, its failed Pods are the likely cause.
func notReady(widget *kubehale.Object, ready kubehale.Condition) (kubehale.Verdict, error) {
	params := struct {
		GraceSeconds int64 `json:"graceSeconds"`
	}{GraceSeconds: 300}
	if err := kubehale.Params(&params); err != nil {
		return kubehale.Verdict{}, err
	}
	var waited int64
	if since, found := ready.Since(); found {
		waited = kubehale.Now().Unix() - since.Unix()
	}
	kubehale.Logf("not ready for %ds of %ds", waited, params.GraceSeconds)
	if waited < params.GraceSeconds {
		verdict := kubehale.Progressing.Because(ready)
		verdict.RecheckAfter = time.Duration(params.GraceSeconds-waited) * time.Second
		return verdict, nil
	}
	verdict := kubehale.Degraded.Because(ready)
	pods, _ := kubehale.Lookup("v1", "Pod", kubehale.OwnedBy(widget.UID()))
	for pod := range pods {
		if pod.At("status.phase").Text() == "Failed" {
			verdict.Causes = append(verdict.Causes, pod.Cause(pod.At("status.message").Text()))
		}
	}
	return verdict, nil
}

func main() {}
