package vault

import (
	"strings"
	"testing"
)

func TestEverySecretBecomesAValueThatSSMTakesAndComesBack(t *testing.T) {
	for _, secret := range []string{
		"", " ", "k3y/+x9", "{{ssm:other}}", "a{{b", "line\nbreak\n", "Köln", "\xff\x00",
		encodedMark, encodedMark + "YQ==", strings.Repeat("\n", 4096),
	} {
		parameter := encode(secret)
		if parameter == "" || strings.Contains(parameter, "{{") || len(parameter) > 8192 {
			t.Errorf("SSM would refuse %q, for %q", parameter, secret)
		}
		if got := decode(parameter); got != secret {
			t.Errorf("%q came back as %q", secret, got)
		}
	}
}

func TestAnOrdinarySecretIsStoredAsItIs(t *testing.T) {
	if got := encode("sk_live_4eC39/+x="); got != "sk_live_4eC39/+x=" {
		t.Errorf("it is stored as %q", got)
	}
	if got := decode("written by hand\n"); got != "written by hand\n" {
		t.Errorf("a parameter written by hand is read as %q", got)
	}
}
