package idempotency_test

import (
	"testing"

	"bide/internal/core/engine/idempotency"
)

// Receivers hold the keys that stored runs have sent. Each one here is SHA-256 of "ROOT/PATH#RENEWALS", cut to a UUID.
func TestKeysAreMadeAsTheyAlwaysWere(t *testing.T) {
	keys := idempotency.Keys{Root: "run"}
	restarted := idempotency.Keys{Root: "run", Rejections: map[string]int{"run/call.2/charge": 1}}
	for name, c := range map[string]struct{ got, want string }{
		"a step":                            {keys.ForStep("charge", 0), "34d14ac2-a9a2-45a2-af69-ec27e012c280"},
		"renewed":                           {keys.ForStep("charge", 1), "d23feca3-7f73-4279-ae71-f3d4fedc249a"},
		"in a child":                        {keys.ForChild("call.2").ForStep("charge", 0), "45f4cf51-09bf-4612-a281-9074cd2446fc"},
		"renewed in an earlier run's child": {restarted.ForChild("call.2").ForStep("charge", 0), "d026bbc6-4b17-4e17-893f-bd25e6831c2d"},
	} {
		if c.got != c.want {
			t.Errorf("%s: the key is %s, want %s", name, c.got, c.want)
		}
	}
}
