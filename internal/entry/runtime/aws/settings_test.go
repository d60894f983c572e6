package aws

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryMissingOrWrongSettingIsNamedAtOnce(t *testing.T) {
	t.Setenv("BIDE_TABLE", "")
	t.Setenv("BIDE_LEASE_SECONDS", "soon")
	_, err := readSettings()
	for _, want := range []string{"BIDE_TABLE is not set", `BIDE_LEASE_SECONDS is "soon"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %v lacks %q", err, want)
		}
	}
}

func TestAllowedHostsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Setenv("BIDE_ALLOW_HOSTS", " a.internal, b.internal:8443,")
	settings, _ := readSettings()
	if !slices.Equal(settings.AllowHosts, []string{"a.internal", "b.internal:8443"}) {
		t.Errorf("the hosts are %q", settings.AllowHosts)
	}
}
