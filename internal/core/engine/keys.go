package engine

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Keys is what a run's idempotency keys are made from. A restart and its
// children share it with the runs that they repeat.
type Keys struct {
	// Root is the first run's id, and in a child a digest of its call's name, so that it does not grow along a chain.
	Root string
	// Rejections counts, by name, the renewals that a restart took over before there was a KeyUse to hand on.
	Rejections map[string]int
}

// name identifies a step of the run by its State.FirstPath. One of its children's is named with the call's name as the root.
func (k Keys) name(path string) string { return k.Root + "/" + path }

// forChild returns the keys of the child that the step at path starts.
func (k Keys) forChild(path string) Keys {
	call := k.name(path)
	sum := sha256.Sum256([]byte(call))
	child := Keys{Root: hex.EncodeToString(sum[:16])}
	for name, count := range k.Rejections {
		if inChild, ok := strings.CutPrefix(name, call+"/"); ok {
			if child.Rejections == nil {
				child.Rejections = map[string]int{}
			}
			child.Rejections[child.name(inChild)] = count
		}
	}
	return child
}

// forStep returns a step's key after so many renewals. It has the form of a UUID, on which some receivers insist.
func (k Keys) forStep(path string, renewals int) string {
	name := k.name(path)
	sum := sha256.Sum256([]byte(name + "#" + strconv.Itoa(renewals+k.Rejections[name])))
	return formatUUID(sum[:])
}

// drawUUID returns the nth uuid() under a key. A key follows from the run's id, which
// callers know, so the run's seed goes in too and keeps them from guessing it.
func drawUUID(seed []byte, key string, n int) string {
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
