package dynamo

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"bide/internal/seam/store"
)

// An object is loose while a commit that puts or replaces it is under way. So that none
// stays in the bucket when a process dies then, the commit first notes it in the table.
const (
	loosePartition = "#loose/" // and the shard
	// A note's attributes are the item's key, the versions of its two objects, and when it was written.
	attrOfPartition = "ofPk"
	attrOfSort      = "ofSk"
	attrReplaces    = "replaces"
	attrNotedAt     = "noted"
)

// looseFor is longer than a function can live, so the commit of an older note is over.
const looseFor = time.Hour

// tidyTimeout bounds the deletion of unused objects, which goes on when the caller has given up.
const tidyTimeout = 10 * time.Second

func looseShard(shard int) string { return loosePartition + strconv.Itoa(shard) }

func (c *change) noteKey() row {
	return keyRow(store.Key{Partition: looseShard(int(c.Version % listShards)), Sort: *objectKey(c.Key, c.Version)})
}

// note records the objects that the changes may leave unused, unless it has done so already.
func (s *Store) note(ctx context.Context, changes []change) error {
	for i := range changes {
		c := &changes[i]
		touchesObject := c.hasObject() || c.replaces != store.Absent
		alreadyNoted := c.noted != nil && *c.noted == c.replaces
		if !touchesObject || alreadyNoted {
			continue
		}
		note := c.noteKey()
		note[attrOfPartition] = text(c.Partition)
		note[attrOfSort] = text(c.Sort)
		note[attrVersion] = number(int64(c.Version))
		note[attrReplaces] = number(int64(c.replaces))
		note[attrNotedAt] = number(time.Now().UnixMilli())
		if _, err := s.db.PutItem(ctx, &dynamodb.PutItemInput{TableName: s.table, Item: note}); err != nil {
			return err
		}
		c.noted = new(c.replaces)
	}
	return nil
}

// tidy deletes the objects that the changes have left unused. A failure does not change how the commit went.
func (s *Store) tidy(ctx context.Context, changes []change, result outcome) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer cancel()
	for _, c := range changes {
		// What an attempt that may still land leaves unused is for DeleteLooseObjects to find out.
		if c.noted == nil || result == perhapsUnderWay {
			continue
		}
		var err error
		switch {
		case result == settled:
			err = s.discardUnused(ctx, c.Key, c.Version, c.replaces)
		case result == made && c.replaces != store.Absent:
			err = s.objects.discard(ctx, c.Key, c.replaces)
		case result == notMade && c.hasObject():
			err = s.objects.discard(ctx, c.Key, c.Version)
		}
		if err == nil {
			err = s.deleteNote(ctx, c.noteKey())
		}
		if err != nil {
			slog.WarnContext(ctx, "an unused object may be left; the sweep will delete it", "partition", c.Partition, "sort", c.Sort, "error", err)
		}
	}
}

// discardUnused deletes the objects of those versions that the item is not at.
func (s *Store) discardUnused(ctx context.Context, key store.Key, versions ...store.Version) error {
	current, err := s.getRow(ctx, key)
	if err != nil {
		return err
	}
	for _, version := range slices.DeleteFunc(versions, func(v store.Version) bool { return v == store.Absent || v == current.version() }) {
		err = errors.Join(err, s.objects.discard(ctx, key, version))
	}
	return err
}

func (s *Store) deleteNote(ctx context.Context, key row) error {
	_, err := s.db.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: s.table, Key: key})
	return err
}

// DeleteLooseObjects deletes the objects that commits left unused over an hour ago, and could not delete themselves.
func (s *Store) DeleteLooseObjects(ctx context.Context) error {
	return inParallel(listShards, func(shard int) error {
		input := &dynamodb.QueryInput{
			KeyConditionExpression:    new(attrPartition + " = :partition"),
			ExpressionAttributeValues: row{":partition": text(looseShard(shard))},
		}
		return s.query(ctx, input, maxPageRows, func(notes []row) (int, error) {
			for _, note := range notes {
				if time.Since(note.time(attrNotedAt)) < looseFor {
					continue
				}
				key := store.Key{Partition: note.text(attrOfPartition), Sort: note.text(attrOfSort)}
				if err := s.discardUnused(ctx, key, note.version(), store.Version(note.number(attrReplaces))); err != nil {
					return 0, err
				}
				if err := s.deleteNote(ctx, keyRow(note.key())); err != nil {
					return 0, err
				}
			}
			return maxPageRows, nil
		})
	})
}
