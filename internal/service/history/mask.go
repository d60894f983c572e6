package history

import "bide/internal/base/value"

// masked returns a logged value with the credentials masked that it holds under their names, or that earlier
// values of the same answer did. Only what an earlier release stored has any.
func (r Run) masked(logged []byte) ([]byte, error) {
	if logged == nil {
		return nil, nil
	}
	data, err := value.Load(logged)
	if err != nil {
		return nil, err
	}
	if masked, changed := r.Masker.Value(data); changed {
		return value.Encode(masked)
	}
	return logged, nil
}
