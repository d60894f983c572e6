package budget

import "bytes"

// What Go's values take beyond their text: a map has at least eight slots, and an item a slot and a box.
const (
	objectBytes = 336
	itemBytes   = 48
)

// Decoded estimates the memory that JSON or a form takes once it is decoded, which is from one to forty times its length.
func Decoded(data []byte) int {
	count := func(c byte) int { return bytes.Count(data, []byte{c}) }
	return len(data) + objectBytes*count('{') + itemBytes*(count(',')+count('[')+count('&'))
}
