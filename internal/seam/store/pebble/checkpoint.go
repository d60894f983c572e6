package pebble

import "context"

// Checkpoint makes dir, which must not exist, a store of its own with every commit that has returned.
// Commits wait while the log is copied. The tables are hard links, where the file system has those.
func (s *Store) Checkpoint(ctx context.Context, dir string) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	defer s.leave()
	// Pebble copies the live log as plain bytes, and reuses log files. A writer that
	// overtook the copy would leave new records after stale ones, which reads as corruption.
	defer s.stripes.unlock(s.stripes.holdCommits())
	return s.db.Checkpoint(dir)
}
