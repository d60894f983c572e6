package task_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"bide/internal/base/budget"
	"bide/internal/seam/task"
)

func TestAReplyTakesRoomForWhatItBecomes(t *testing.T) {
	objects := "[" + strings.Repeat(`{"n":1},`, 50_000) + "{}]"
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/small":
			_, _ = io.WriteString(w, `{"paid":true}`)
		case "/declared":
			w.Header().Set("Content-Length", strconv.Itoa(len(objects)))
			_, _ = io.WriteString(w, objects)
		case "/chunked":
			_, _ = io.WriteString(w, objects)
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			zipper := gzip.NewWriter(w)
			_, _ = io.WriteString(zipper, objects)
			_ = zipper.Close()
		}
	})
	const mapsAlone = 50_000 * 300
	for path, isLarge := range map[string]bool{"/small": false, "/declared": true, "/chunked": true, "/gzip": true} {
		claim := budget.NewPool(1<<30, 32<<10).Claim("w")
		output(t, newExecutor(t, task.Config{}).Perform(budget.WithClaim(t.Context(), claim), newCall("GET", server.URL+path)))
		if held := claim.Held(); isLarge && held < mapsAlone || !isLarge && held > 0 {
			t.Errorf("%s holds %d bytes", path, held)
		}
	}
}
