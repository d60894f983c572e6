package engine

import (
	"strconv"
	"strings"
)

// A path is a step's id, then its index in each loop around it: "send.3".

// SplitPath returns a path's step id and loop indices.
func SplitPath(path string) (id string, indices []int) {
	id, rest, inLoop := strings.Cut(path, ".")
	if inLoop {
		for part := range strings.SplitSeq(rest, ".") {
			index, _ := strconv.Atoi(part)
			indices = append(indices, index)
		}
	}
	return id, indices
}

// ItemPath returns the path of a step in one item of the loop at loopPath.
func ItemPath(id, loopPath string, index int) string {
	return id + indicesOf(loopPath) + "." + strconv.Itoa(index)
}

func idOf(path string) string {
	id, _, _ := strings.Cut(path, ".")
	return id
}

// indicesOf returns all of a path after its id: ".3".
func indicesOf(path string) string { return path[len(idOf(path)):] }
