package functions_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// depguard sees only direct imports; this follows them all the way.
func TestNoLambdaLinksTheLocalRuntime(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "bide/functions/...").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	linked := strings.Fields(string(output))
	if !slices.Contains(linked, "bide/internal/seam/store/dynamo") {
		t.Fatalf("go list did not follow the functions' imports: %v", linked)
	}
	for _, banned := range []string{"github.com/cockroachdb/pebble", "github.com/spf13/cobra", "bide/internal/entry/cli", "bide/internal/seam/wake/local", "bide/infra"} {
		if i := slices.IndexFunc(linked, func(pkg string) bool { return strings.HasPrefix(pkg, banned) }); i >= 0 {
			t.Errorf("a Lambda links %s", linked[i])
		}
	}
}
