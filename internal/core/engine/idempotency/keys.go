// Package idempotency makes the idempotency keys of a run's steps, and says when one may be renewed.
//
// A key follows from the run, the step's path and a count of renewals, so any worker arrives at the
// same one. Receivers hold keys that stored runs have sent, so the way they are made must never change.
package idempotency

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Keys is what a run's keys are made from. A restart and its children share it with the runs that they repeat.
//
// The paths that its methods take are those from before any renaming of steps.
type Keys struct {
	// Root is the first run's id. In a child it is a digest of the call's name, so that it does not grow along a chain.
	Root string
	// Rejections counts, by name, the renewals that a restart took over before there was a Use to hand on.
	Rejections map[string]int
}

// name identifies a step of the run. A step of a child is named with the call's name as the root.
func (k Keys) name(path string) string { return k.Root + "/" + path }

// ForChild returns the keys of the child that the step at path starts.
func (k Keys) ForChild(path string) Keys {
	call := k.name(path)
	sum := sha256.Sum256([]byte(call))
	child := Keys{Root: hex.EncodeToString(sum[:16])}
	for name, count := range k.Rejections {
		pathInChild, isInChild := strings.CutPrefix(name, call+"/")
		if !isInChild {
			continue
		}
		if child.Rejections == nil {
			child.Rejections = map[string]int{}
		}
		child.Rejections[child.name(pathInChild)] = count
	}
	return child
}

// ForStep returns a step's key after so many renewals. It has the form of a UUID, on which some receivers insist.
func (k Keys) ForStep(path string, renewals int) string {
	name := k.name(path)
	sum := sha256.Sum256([]byte(name + "#" + strconv.Itoa(renewals+k.Rejections[name])))
	return formatUUID(sum[:])
}

// DrawUUID returns the nth uuid() under a key. A key follows from the run's id, which
// callers know, so the run's secret seed goes in too and keeps them from guessing the result.
func DrawUUID(seed []byte, key string, n int) string {
	mac := hmac.New(sha256.New, seed)
	_, _ = fmt.Fprintf(mac, "uuid/%s/%d", key, n)
	return formatUUID(mac.Sum(nil))
}

// formatUUID makes a version 4 UUID of the first 16 bytes, which it changes.
func formatUUID(random []byte) string {
	random[6] = random[6]&0x0f | 0x40
	random[8] = random[8]&0x3f | 0x80
	digits := hex.EncodeToString(random[:16])
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}
