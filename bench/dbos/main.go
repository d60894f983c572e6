// Command dbos is the peer that Bide is measured against: the same chain on DBOS,
// behind the same kind of webhook. It is a module of its own, so that Bide does
// not depend on DBOS.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"
)

var (
	listen   = flag.String("listen", "127.0.0.1:8080", "address of the webhook")
	sink     = flag.String("sink", "http://127.0.0.1:9099", "URL of the sink")
	postgres = flag.String("postgres", "", "URL of the Postgres database")
	sqlite   = flag.String("sqlite", "", "the SQLite database, in place of Postgres")

	client = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}
)

type input struct {
	ID  int    `json:"id"`
	Pad string `json:"pad"`
}

func chain(ctx dbos.Context, in input) (out string, err error) {
	for step := 1; step <= 5; step++ {
		call := func(ctx context.Context) (string, error) { return callSink(ctx, in.ID, step) }
		out, err = dbos.RunAsStep(ctx, call, dbos.WithStepName("post"))
		if err != nil {
			return out, err
		}
	}
	return out, nil
}

func callSink(ctx context.Context, id, step int) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("%s/step/%d", *sink, step), strings.NewReader(fmt.Sprintf(`{"id":%d}`, id)))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("sink: %s", resp.Status)
	}
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func launch() (dbos.Context, error) {
	config := dbos.Config{
		AppName:     "bench",
		DatabaseURL: *postgres,
		Logger:      slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if *sqlite != "" {
		db, err := sql.Open("sqlite", *sqlite)
		if err != nil {
			return nil, err
		}
		// With one connection, writers queue in Go and never back off on SQLITE_BUSY.
		db.SetMaxOpenConns(1)
		config.SQLiteSystemDB = db
	}
	ctx, err := dbos.NewContext(context.Background(), config)
	if err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(ctx, chain)
	return ctx, dbos.Launch(ctx)
}

func main() {
	flag.Parse()
	ctx, err := launch()
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /hooks/chain", func(w http.ResponseWriter, r *http.Request) {
		var in input
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if _, err := dbos.RunWorkflow(ctx, chain, in); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	})
	log.Fatal(http.ListenAndServe(*listen, nil))
}
