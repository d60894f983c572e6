package api

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/service/access"
)

const (
	backupPattern = "POST /api/backup"
	backupType    = "application/gzip"
	// backupPatience is how long the receiver of a backup may take no data.
	backupPatience = time.Minute
)

// backupRoutes sends a copy of a local server's data.
type backupRoutes struct {
	// write is Config.Backup, and nil on AWS.
	write func(context.Context, io.Writer) error
	trail access.Trail
	log   *slog.Logger
}

func (h backupRoutes) register(r *router) {
	handle(r, route{apitypes.Admin, backupPattern, "back-up", "Get a consistent copy of a local server's data, secrets included"}, h.backUp, http.StatusOK)
	r.huma.OpenAPI().Paths["/api/backup"].Post.Responses["200"].Content = map[string]*huma.MediaType{backupType: {}}
}

func (h backupRoutes) backUp(ctx context.Context, _ *nothing) (*huma.StreamResponse, error) {
	if h.write == nil {
		return nil, problem.New(http.StatusConflict,
			"this Bide keeps its data on AWS, and a backup is of the data folder of `bide serve`; restore a stack's table with DynamoDB's point-in-time recovery")
	}
	// The backup goes ahead without its audit entry, since a store that cannot be written is most in need of one.
	if err := h.trail.NoteBackup(ctx); err != nil {
		h.log.WarnContext(ctx, "a backup could not be noted in the audit trail", "error", err)
	}
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		_, w := humago.Unwrap(stream)
		h.send(ctx, w)
	}}, nil
}

func (h backupRoutes) send(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Content-Type", backupType)
	out := &download{to: w}
	err := h.write(ctx, out)
	switch {
	case err == nil:
		h.log.InfoContext(ctx, "a backup was sent", "token", tokenOf(ctx).Name)
	case !out.begun:
		problem.From(ctx, h.log, backupPattern, err).Write(w)
	default:
		h.log.WarnContext(ctx, "a backup was cut off", "token", tokenOf(ctx).Name, "error", err)
		// The status 200 is already sent. Only a broken connection keeps a client from saving the part as a whole backup.
		_ = http.NewResponseController(w).Flush() // fails only if the caller has hung up
		panic(http.ErrAbortHandler)
	}
}

// download is an answer with no limit on its total time. Each write moves the deadline on.
type download struct {
	to    http.ResponseWriter
	begun bool
}

func (d *download) Write(data []byte) (int, error) {
	d.begun = true
	_ = http.NewResponseController(d.to).SetWriteDeadline(time.Now().Add(backupPatience)) // fails only where there are no deadlines
	return d.to.Write(data)
}
