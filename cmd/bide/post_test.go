//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"bide/internal/base/signature/signaturetest"
)

// postSigned URL SECRET JSON posts as a provider that follows Standard Webhooks does.
func postSigned(ts *testscript.TestScript, _ bool, args []string) {
	header, err := signaturetest.Sign("standard", args[1], []byte(args[2]), "msg_1", time.Now())
	ts.Check(err)
	send(ts, args[0], args[2], header)
}

// post URL JSON prints the answer's status and body.
func post(ts *testscript.TestScript, _ bool, args []string) {
	send(ts, args[0], args[1], http.Header{})
}

func send(ts *testscript.TestScript, url, body string, header http.Header) {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	ts.Check(err)
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	ts.Check(err)
	_, _ = fmt.Fprintf(ts.Stdout(), "%d %s\n", response.StatusCode, answer)
}
