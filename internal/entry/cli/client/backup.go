package client

import (
	"bufio"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
)

// Backup copies a local server's backup to w, however long that takes, and fails unless it has arrived whole.
func (c *Client) Backup(ctx context.Context, w io.Writer) error {
	patient := *c.http
	patient.Timeout = 0
	response, err := c.send(ctx, &patient, to(http.MethodPost, "backup"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "application/gzip" {
		return c.refusal(response)
	}
	// Reading to the end checks gzip's length and checksum.
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(io.TeeReader(response.Body, w), 256<<10))
	if err == nil {
		_, err = io.Copy(io.Discard, unzipped)
	}
	if err != nil {
		return fmt.Errorf("the backup from %s is incomplete: %w", c.config.URL, err)
	}
	return nil
}
