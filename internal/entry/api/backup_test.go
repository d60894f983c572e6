package api_test

import (
	"compress/gzip"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bide/internal/entry/api"
	"bide/internal/entry/cli/client"
)

func (r *rig) backUpWith(backup func(context.Context, io.Writer) error) {
	r.handler = api.New(r.service, api.Config{AdminToken: adminToken, Log: slog.New(slog.NewTextHandler(r.log, nil)), Backup: backup})
}

func TestABackupIsSentToItsCallerAndLogged(t *testing.T) {
	r := newRig(t)
	r.public("POST /api/backup", "", bearer(r.token("admin"))).is(http.StatusOK).hasHeader("Content-Type", "application/gzip").has(gzipped("data"))
	r.admin("POST /api/backup?path=/tmp/copy", "").isProblem(http.StatusBadRequest, "takes none")
	if logged := r.log.String(); strings.Count(logged, "backup") != 1 || !strings.Contains(logged, "token=a-admin") {
		t.Errorf("the log has %s", logged)
	}
}

func TestABackupOfAStackIsRefusedWithWhatToUse(t *testing.T) {
	r := newRig(t)
	r.backUpWith(nil)
	r.admin("POST /api/backup", "").isProblem(http.StatusConflict, "point-in-time recovery")
}

func TestABackupThatFailsIsNeverTakenForAWholeOne(t *testing.T) {
	for want, backup := range map[string]func(context.Context, io.Writer) error{
		"could not read or write": func(context.Context, io.Writer) error { return errDown },
		"incomplete": func(_ context.Context, w io.Writer) error {
			_ = gzip.NewWriter(w).Flush()
			return errDown
		},
	} {
		r := newRig(t)
		r.backUpWith(backup)
		server := httptest.NewServer(r.handler)
		err := client.New(client.Config{URL: server.URL, Token: adminToken}).Backup(t.Context(), io.Discard)
		server.Close()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(r.log.String(), errDown.Error()) {
			t.Errorf("got %v, want %q; the log has %s", err, want, r.log)
		}
	}
}

func TestABackupThatIsCutOffFailsItsDownloadInAnyClient(t *testing.T) {
	r := newRig(t)
	r.backUpWith(func(_ context.Context, w io.Writer) error {
		_, _ = io.WriteString(w, "a part")
		return errDown
	})
	server := httptest.NewServer(r.handler)
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/api/backup", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err == nil {
		t.Errorf("the download ended well, with %q", body)
	}
}
