package service

import (
	"context"

	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// RecordFor returns a record's fields as the holder of the token may see them: masked, unless that is an admin.
func (s *Service) RecordFor(ctx context.Context, reader Token, key workflow.RecordKey) (map[string]any, error) {
	r, err := s.existingRecord(ctx, key)
	if err != nil || reader.May(ledger.Admin) {
		return r.fields, err
	}
	installed, err := s.installed(ctx)
	if err != nil {
		return nil, err
	}
	return maskFields(installed.masker(r.head.Hidden...), r.fields), nil
}

// PatchRecordFor is PatchRecord for the holder of a token, whose patch may repeat the masks that RecordFor gave.
// Those keep their real values. It returns the new fields as RecordFor would.
func (s *Service) PatchRecordFor(ctx context.Context, writer Token, key workflow.RecordKey, patch map[string]any) (map[string]any, error) {
	installed, err := s.installed(ctx)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = s.update(ctx, func(b *batch) error {
		r, err := s.readRecord(ctx, recordSubject(key))
		if err != nil {
			return err
		}
		masker := installed.masker(r.head.Hidden...)
		shown := maskFields(masker, r.fields)
		edit := mask.Edit{Real: r.fields, Shown: shown, SawMasks: !writer.May(ledger.Admin) && !value.Equal(shown, r.fields)}
		restored, err := edit.Restore(patch)
		if err != nil {
			return errorf(ErrInvalid, "record %s was not changed: %v", key, err)
		}
		if fields, err = s.patchRecord(b, r, recordChange{patch: restored, masker: masker}, s.now()); err != nil {
			return err
		}
		if len(b.writes) > 0 {
			s.audit(ctx, b, "record.set", key.String(), "")
		}
		if !writer.May(ledger.Admin) {
			fields = maskFields(masker, fields)
		}
		return nil
	})
	return fields, err
}

func maskFields(masker *mask.Masker, fields map[string]any) map[string]any {
	masked, _ := masker.Value(fields)
	return masked.(map[string]any)
}
