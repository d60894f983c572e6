package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

const (
	backupPattern = "POST /api/backup"
	backupType    = "application/gzip"
	// backupPatience is how long the receiver of a backup may take no data.
	backupPatience = time.Minute
)

func (s *server) backupRoute() {
	handle(s, route{apitypes.Admin, backupPattern, "back-up", "Get a consistent copy of a local server's data, secrets included"}, s.backUp, http.StatusOK)
	s.huma.OpenAPI().Paths["/api/backup"].Post.Responses["200"].Content = map[string]*huma.MediaType{backupType: {}}
}

func (s *server) backUp(ctx context.Context, _ *nothing) (*huma.StreamResponse, error) {
	if s.backup == nil {
		return nil, problem.New(http.StatusConflict,
			"this Bide keeps its data on AWS, and a backup is of the data folder of `bide serve`; restore a stack's table with DynamoDB's point-in-time recovery")
	}
	// A store that can no longer be written is the one most in need of a backup.
	if err := s.service.Trail.NoteBackup(ctx); err != nil {
		s.log.WarnContext(ctx, "a backup could not be noted in the audit trail", "error", err)
	}
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		_, w := humago.Unwrap(stream)
		w.Header().Set("Content-Type", backupType)
		out := &download{to: w}
		switch err := s.backup(ctx, out); {
		case err == nil:
			s.log.InfoContext(ctx, "a backup was sent", "token", tokenOf(ctx).Name)
		case !out.begun:
			problem.From(ctx, s.log, backupPattern, err).Write(w)
		default:
			s.log.WarnContext(ctx, "a backup was cut off", "token", tokenOf(ctx).Name, "error", err)
			// The status is sent. Breaking the connection is what keeps a client from saving the part as a whole backup.
			_ = http.NewResponseController(w).Flush() // fails only if the caller has hung up
			panic(http.ErrAbortHandler)
		}
	}}, nil
}

// download is an answer that may take as long as it keeps moving.
type download struct {
	to    http.ResponseWriter
	begun bool
}

func (d *download) Write(data []byte) (int, error) {
	d.begun = true
	_ = http.NewResponseController(d.to).SetWriteDeadline(time.Now().Add(backupPatience)) // fails only where there are no deadlines
	return d.to.Write(data)
}
