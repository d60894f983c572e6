package expression

import (
	"slices"
	"testing"
)

func TestEveryResultThatHasAShapeIsThatOfAFunctionOrMethod(t *testing.T) {
	for name := range functionResults {
		if !slices.Contains(functionNames(), name) {
			t.Errorf("there is no function %s", name)
		}
	}
	for name := range methodResults {
		if _, exists := methods[name]; !exists {
			t.Errorf("there is no method %s", name)
		}
	}
}
