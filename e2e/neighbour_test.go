//go:build !aws

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAPaymentBesideARunThatKeepsKillingTheServerSucceeds(t *testing.T) {
	t.Parallel()
	bide := own(t)
	c := connectTo(t, &bide.installation)
	payment := c.apply("payment", "\ntrigger: {webhook: {}}\nsteps: [{id: pay, http: {method: POST, url: $RECEIVER/pay}}]")
	killer := c.apply("killer", "\ntrigger: {webhook: {}}\nsteps: [{id: kill, http: {url: $RECEIVER/kill}}]")
	// The payment is answered only in a life in which the killer has not called, and takes longer than that needs to begin.
	var killing atomic.Bool
	c.on("/pay", func(paying call) (int, string) {
		time.Sleep(time.Second)
		if killing.Load() {
			<-paying.abandoned
		}
		return http.StatusOK, "{}"
	})
	called := make(chan struct{}, 1)
	c.on("/kill", func(fatal call) (int, string) {
		killing.Store(true)
		called <- struct{}{}
		<-fatal.abandoned
		return http.StatusOK, "{}"
	})

	killed := c.trigger(killer, `{}`)
	paid := c.trigger(payment, `{}`)
	for kills := 0; ; kills++ {
		c.poll(t, "the killer to call or fail", func() bool { return len(called) > 0 || c.run(killed).Status == "failed" })
		if len(called) == 0 {
			break
		}
		<-called
		if kills > 15 {
			t.Fatal("the killer is never failed")
		}
		time.Sleep(100 * time.Millisecond) // for the payment to be sent, if it is going to be
		bide.kill()
		killing.Store(false)
		bide.start()
	}

	contains(t, "the killer's reason", c.await(killed, "failed").Reason, "10 workers in a row died")
	c.await(paid, "succeeded")
	sent := c.calls("/pay")
	sameKey(t, sent)
	// Two takeovers lead to its trial, and the first crash may undo its claim, which is not synced.
	if len(sent) > 4 {
		t.Errorf("the payment was sent %d times", len(sent))
	}
}

func TestRequestsThatDeclareABodyAndStallLeaveTheServerAnswering(t *testing.T) {
	t.Parallel()
	bide := own(t)
	c := connectTo(t, &bide.installation)
	w := c.apply("forward", forward)
	for i := range 600 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
		check(t, err)
		defer conn.Close()
		path := []string{"/api/events", "/hooks/" + w.Name, "/healthz"}[i%3]
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: bide\r\nContent-Length: 65536\r\n\r\n", path)
		check(t, err)
	}
	c.send(request{method: http.MethodGet, url: c.url + "/healthz"}).is(http.StatusOK)
	c.awaitRuns(w, "succeeded", c.trigger(w, `{}`))
}
