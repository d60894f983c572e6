package dynamo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/internal/seam/store"
)

// ttlDays are the values of the tag ttl-days that the bucket has lifecycle rules for.
var ttlDays = []int{8, 31, 100, 400}

// objects holds the large values. Each belongs to one version of one item, and never changes.
type objects struct {
	s3     *s3.Client
	bucket *string
}

// objectKey hashes the item's key, which may be longer than S3 allows.
func objectKey(key store.Key, version store.Version) *string {
	hash := sha256.Sum256([]byte(key.Partition + "\x00" + key.Sort))
	return new(fmt.Sprintf("%x/%016x", hash[:16], uint64(version)))
}

// tagging picks the lifecycle rule that first deletes an object made now, but not before it expires.
func tagging(expires time.Time) *string {
	for _, days := range ttlDays {
		if !expires.IsZero() && time.Until(expires) <= time.Duration(days)*24*time.Hour {
			return new(fmt.Sprintf("ttl-days=%d", days))
		}
	}
	return nil
}

func (o objects) put(ctx context.Context, item store.Item) error {
	_, err := o.s3.PutObject(ctx, &s3.PutObjectInput{
		Bucket: o.bucket, Key: objectKey(item.Key, item.Version), Body: bytes.NewReader(item.Value), Tagging: tagging(item.Expires),
	})
	return err
}

func (o objects) get(ctx context.Context, key store.Key, version store.Version) ([]byte, error) {
	out, err := o.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: o.bucket, Key: objectKey(key, version)})
	if err != nil {
		return nil, err
	}
	defer out.Body.Close()
	var value bytes.Buffer
	if out.ContentLength != nil {
		value.Grow(int(*out.ContentLength) + bytes.MinRead)
	}
	_, err = value.ReadFrom(out.Body)
	return value.Bytes(), err
}

// discard deletes an object, if it is there.
func (o objects) discard(ctx context.Context, key store.Key, version store.Version) error {
	_, err := o.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: o.bucket, Key: objectKey(key, version)})
	return err
}
