// Package kubehale lets you write a kubehale health rule as one function.
//
//	var rule = kubehale.Register(func(object *kubehale.Object) (kubehale.Verdict, error) {
//		ready, found := object.Condition("Ready")
//		if !found {
//			return kubehale.Progressing.With("NotReported", "no Ready condition yet"), nil
//		}
//		if ready.IsTrue() {
//			return kubehale.Healthy.Because(ready), nil
//		}
//		return kubehale.Progressing.Because(ready), nil
//	})
//
//	func main() {}
//
// `kubehale build` makes a component of such a package. Under plain `go test`, [Case] runs it.
package kubehale

import (
	"fmt"
	"runtime"
	"strings"
)

// Rule is a function together with its checks.
type Rule struct {
	judge       func(*Object) (Verdict, error)
	skipped     Check
	checkParams func() error
}

// Option changes how a rule is run.
type Option func(*Rule)

// Skip turns off some of the checks that come before the rule's function.
func Skip(checks Check) Option {
	return func(rule *Rule) { rule.skipped |= checks }
}

// CheckParams has check called once for each binding, before anything is judged. Its error stops the run.
func CheckParams(check func() error) Option {
	return func(rule *Rule) { rule.checkParams = check }
}

var registered *Rule

// Register makes judge the program's rule. Call it while the package is initialised: main never runs.
//
// judge is called only if no [Check] settles the object. Its error, like a panic, says that the
// rule broke, not the object.
func Register(judge func(*Object) (Verdict, error), options ...Option) *Rule {
	registered = &Rule{judge: judge, checkParams: func() error { return nil }}
	for _, option := range options {
		option(registered)
	}
	return registered
}

func (r *Rule) evaluate(text string) (verdict Verdict, err error) {
	defer reportPanic(&err)
	object := newObject(text)
	verdict, settled := settle(object, r.skipped)
	if !settled {
		if verdict, err = r.judge(object); err != nil {
			return Verdict{}, err
		}
	}
	return verdict.sealed()
}

func (r *Rule) acceptParams() (err error) {
	defer reportPanic(&err)
	return r.checkParams()
}

// reportPanic turns a panic into an error that names its line.
func reportPanic(err *error) {
	value := recover()
	if value == nil {
		return
	}
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	frame, more := frames.Next()
	for more && (strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/")) {
		frame, more = frames.Next()
	}
	*err = fmt.Errorf("panicked at %s:%d: %v", frame.File, frame.Line, value)
}
