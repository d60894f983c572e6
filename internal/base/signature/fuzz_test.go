package signature

import (
	"net/http"
	"testing"
	"time"
)

func FuzzNoHeaderPassesForASignature(f *testing.F) {
	f.Add("t=1800000000,v1=00,v1=", "1800000000")
	f.Add("v1,AAAA v2,", "-9223372036854775808")
	f.Add("sha256=", "1.8e9")
	f.Fuzz(func(t *testing.T, offered, other string) {
		for scheme, p := range providers {
			header := http.Header{}
			header.Set(p.id.header, other)
			header.Set(p.time.header, other)
			header.Set(p.signature.header, offered)
			if Verify(scheme, "whsec_c2VjcmV0LW9mLXRoaXMtdGVzdC1vbmx5", header, []byte("{}"), time.Unix(1_800_000_000, 0)) == nil {
				t.Errorf("%s accepts %q with %q", scheme, offered, other)
			}
		}
	})
}
