package main

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
)

// A judge tells whether an object is healthy.
type judge func(*unstructured.Unstructured) (bool, error)

func kstatus(object *unstructured.Unstructured) (bool, error) {
	computed, err := status.Compute(object)
	return err == nil && computed.Status == status.CurrentStatus, err
}

// The script is compiled once and each object gets a new state, as in Argo CD. Argo CD's timeout
// and its copy of the result through JSON are left out, which favours the peer.
func luaScript(script string) (judge, error) {
	statements, err := parse.Parse(strings.NewReader(script), "health.lua")
	if err != nil {
		return nil, err
	}
	compiled, err := lua.Compile(statements, "health.lua")
	return func(object *unstructured.Unstructured) (bool, error) {
		state := lua.NewState(lua.Options{SkipOpenLibs: true})
		defer state.Close()
		for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable, lua.OpenOs} {
			state.Push(state.NewFunction(open))
			state.Call(0, 0)
		}
		state.SetGlobal("obj", toLua(state, object.Object))
		state.Push(state.NewFunctionFromProto(compiled))
		if err := state.PCall(0, 1, nil); err != nil {
			return false, err
		}
		return state.GetField(state.Get(-1), "status") == lua.LString("Healthy"), nil
	}, err
}

func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case map[string]any:
		table := state.CreateTable(0, len(value))
		for key, member := range value {
			table.RawSetString(key, toLua(state, member))
		}
		return table
	case []any:
		table := state.CreateTable(len(value), 0)
		for _, item := range value {
			table.Append(toLua(state, item))
		}
		return table
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	}
	return lua.LNil
}

// The expression is parsed once, and the object's top-level fields are its variables, as in Flux.
func celExpression(expression string) (judge, error) {
	environment, err := cel.NewEnv()
	if err != nil {
		return nil, err
	}
	parsed, issues := environment.Parse(expression)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	program, err := environment.Program(parsed, cel.EvalOptions(cel.OptOptimize))
	return func(object *unstructured.Unstructured) (bool, error) {
		value, _, err := program.Eval(object.Object)
		return value == types.True, err
	}, err
}
