//go:build wasip1

package kubehale

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"structs"
	"time"
	"unsafe"
)

// The world `configurable-rule` of wit/rule.wit, by the component model's canonical ABI.
// An instance serves one call, so what crosses the border is kept for good.

// span is a string or a list.
type span struct {
	_               structs.HostLayout
	address, length uint32
}

// blocks holds all memory that the host knows by address, out of the collector's reach.
var blocks = map[uint32]unsafe.Pointer{}

func share(block unsafe.Pointer, length int) span {
	address := uint32(uintptr(block))
	blocks[address] = block
	return span{address: address, length: uint32(length)}
}

func lower(text string) span {
	// The bytes of a short string may lie on the stack, which moves; share makes them escape.
	return share(unsafe.Pointer(unsafe.StringData(text)), len(text))
}

func (s span) text() string { return unsafe.String((*byte)(blocks[s.address]), s.length) }

// The host only ever asks for new blocks, since it knows the length of all that it hands in.
//
//go:wasmexport cabi_realloc
func allocate(_, _, _, size uint32) uint32 {
	holdClock(true)
	block := share(unsafe.Pointer(unsafe.SliceData(make([]uint64, size/8+1))), 0)
	holdClock(false)
	return block.address
}

// holdClock keeps the collector from asking the host for the time, which would trap in allocate.
//
//go:wasmimport wasi_snapshot_preview1 kubehale_hold_clock
func holdClock(holds bool)

// prepare is called by `kubehale build` once the packages are initialised; every instance starts from
// the memory that it leaves. Collecting now spares each of them that.
//
//go:wasmexport prepare
func prepare() { runtime.GC() }

// answer receives an import's result. It is not on the stack, which may move while the host allocates.
var answer struct {
	_             structs.HostLayout
	isSome, value bool
	payload       span
}

//go:wasmimport kubehale:rule/host@0.1.0 params
func importParams(result unsafe.Pointer)

//go:wasmimport kubehale:rule/host@0.1.0 now
func hostNow() int64

//go:wasmimport kubehale:rule/host@0.1.0 reports-status
func importReportsStatus(result unsafe.Pointer)

//go:wasmimport kubehale:rule/host@0.1.0 lookup
func importLookup(apiVersion, kind string, by uint32, value string, result unsafe.Pointer)

//go:wasmimport kubehale:rule/host@0.1.0 log
func hostLog(message string)

func hostParams() string {
	importParams(unsafe.Pointer(&answer.payload))
	return answer.payload.text()
}

func hostReportsStatus() (reports, known bool) {
	importReportsStatus(unsafe.Pointer(&answer))
	return answer.isSome && answer.value, answer.isSome
}

func hostLookup(apiVersion, kind string, which Selection) (texts []string, seen bool) {
	importLookup(validText(apiVersion), validText(kind), which.by, validText(which.value), unsafe.Pointer(&answer))
	if !answer.isSome {
		return nil, false
	}
	for _, object := range unsafe.Slice((*span)(blocks[answer.payload.address]), answer.payload.length) {
		texts = append(texts, object.text())
	}
	return texts, true
}

type okVerdict struct {
	_                            structs.HostLayout
	_                            uint32
	status                       uint32
	reason, message              span
	serving, tolerable, finished bool
	rechecks, recheckAfter       uint32
	causes                       span
}

type textResult struct {
	_       structs.HostLayout
	isError uint32
	message span
}

func lowerError(err error) uint32 {
	result := &textResult{}
	if err != nil {
		result.isError, result.message = 1, lower(clip(err.Error(), 4096))
	}
	return share(unsafe.Pointer(result), 0).address
}

func lowerVerdict(v Verdict) uint32 {
	causes := make([]span, 0, 4*len(v.Causes)+1)
	for _, cause := range v.Causes {
		causes = append(causes, lower(cause.APIVersion), lower(cause.Kind), lower(cause.Name), lower(cause.Message))
	}
	result := &okVerdict{
		status:    uint32(slices.Index(statuses, v.Status)),
		reason:    lower(v.Reason),
		message:   lower(v.Message),
		serving:   v.Serving,
		tolerable: v.Tolerable,
		finished:  v.Finished,
		causes:    share(unsafe.Pointer(unsafe.SliceData(causes)), len(v.Causes)),
	}
	if v.RecheckAfter > 0 {
		result.rechecks, result.recheckAfter = 1, uint32(min((v.RecheckAfter-1)/time.Second+1, math.MaxUint32))
	}
	return share(unsafe.Pointer(result), 0).address
}

const unregistered = "no rule is registered; call kubehale.Register in a package-level var or in init, since main never runs"

//go:wasmexport evaluate
func exportEvaluate(address, length uint32) uint32 {
	if registered == nil {
		return lowerError(errors.New(unregistered))
	}
	verdict, err := registered.evaluate(span{address: address, length: length}.text())
	if err != nil {
		return lowerError(err)
	}
	return lowerVerdict(verdict)
}

//go:wasmexport check-params
func exportCheckParams() uint32 {
	if registered == nil {
		return lowerError(nil)
	}
	return lowerError(registered.acceptParams())
}
