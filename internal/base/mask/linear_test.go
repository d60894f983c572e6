package mask

import (
	"fmt"
	"strings"
	"testing"
)

// overlapping returns a webhook whose cookies all start at each place of its body. With an ending, none of them is there whole.
func overlapping(cookies, size int, ending string) map[string]any {
	var header strings.Builder
	for i := range cookies {
		fmt.Fprintf(&header, "c%d=%s%s; ", i, strings.Repeat("a", minFollowed+i), ending)
	}
	return map[string]any{"headers": map[string]any{"cookie": header.String()}, "body": strings.Repeat("a", size)}
}

func TestMaskingTakesAboutOneLookupForEachByteHoweverManySecretsOverlap(t *testing.T) {
	const size = 1 << 20
	for _, ending := range []string{"", "b"} {
		for _, cookies := range []int{10, 322} {
			v := overlapping(cookies, size, ending)
			s := search{Masker: Following(NewSet(Named(v)...))}
			masked, _ := s.value(v["body"], elsewhere)
			holdsAPiece := ending == "" || cookies > pieceSize
			if (masked == Mask) != holdsAPiece || s.lookups > size+pieceSize*pieceSize {
				t.Errorf("%d cookies ending in %q: got %.10s, with %d lookups in %d bytes", cookies, ending, masked, s.lookups, size)
			}
		}
	}
}

func BenchmarkHide4MB(b *testing.B) {
	users := make([]any, 100_000)
	for i := range users {
		users[i] = map[string]any{"password": fmt.Sprintf("%024x", i*2654435761)}
	}
	for _, c := range []struct {
		name  string
		value any
	}{
		{"322 overlapping cookies", overlapping(322, 4<<20, "")},
		{"322 cookies that nearly match", overlapping(322, 4<<20, "b")},
		{"100,000 passwords", users},
		{"JSON that never closes", strings.Repeat(`{"password":`, 4<<20/12)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Following().Hide(c.value)
			}
		})
	}
}
