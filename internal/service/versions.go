package service

import (
	"context"
	"strconv"
	"time"

	"bide/internal/ledger"
	"bide/internal/service/history"
)

// Version is one version of a workflow.
type Version struct {
	Version   int       `json:"version"`
	CreatedAt time.Time `json:"created_at"`
	By        string    `json:"by,omitempty"`
	Document  string    `json:"document,omitempty"`
}

// Version returns one version with its document, also of a deleted workflow.
func (s *Service) Version(ctx context.Context, name string, number int) (Version, error) {
	d, err := s.lookUp(ctx, name)
	if err != nil {
		return Version{}, err
	}
	if number < 1 || number > d.Version {
		return Version{}, errorf(ErrNotFound, "workflow %.80q has no version %d", name, number)
	}
	return s.version(ctx, name, number)
}

func (s *Service) version(ctx context.Context, name string, number int) (Version, error) {
	stored, _, err := ledger.Get[ledger.Version](ctx, s.store, ledger.VersionKey(name, number))
	if err != nil {
		return Version{}, err
	}
	return Version{Version: number, CreatedAt: history.Shown(stored.At), By: stored.By, Document: stored.Source}, nil
}

// Versions lists a workflow's versions below a number, or with 0 all, newest first and without their documents.
func (s *Service) Versions(ctx context.Context, name string, below, limit int) (List[Version], error) {
	list := List[Version]{Items: []Version{}}
	d, err := s.lookUp(ctx, name)
	if err == nil && d.Version == 0 {
		err = errorf(ErrNotFound, "there is no workflow %.80q", name)
	}
	if err != nil {
		return list, err
	}
	number := d.Version
	if below > 0 {
		number = min(number, below-1)
	}
	for ; number > 0 && len(list.Items) < limit; number-- {
		version, err := s.version(ctx, name, number)
		if err != nil {
			return list, err
		}
		version.Document = ""
		list.Items = append(list.Items, version)
	}
	if number > 0 {
		list.Next = strconv.Itoa(number + 1)
	}
	return list, nil
}
