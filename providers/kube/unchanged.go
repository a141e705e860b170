package kube

import (
	"context"
	"encoding/binary"
	"net/url"

	"github.com/cespare/xxhash/v2"

	"pooldeck/model/workload"
)

// mostHeld is how many bytes of items may wait to be decoded. A larger cluster seldom stands still.
const mostHeld = 4 << 20

// reading fills a cluster. While its pages are the same as an earlier reading's it holds them undecoded,
// since the earlier reading can stand for them all if none differs.
type reading struct {
	client  *client
	cluster *workload.Cluster
	// earlier is nil once a page has differed.
	earlier *workload.Cluster
	// held decode the pages that wait.
	held      []func() error
	heldBytes int
}

// addAll adds the items of a listing to the reading.
func addAll[Item any, Object object[Item]](
	ctx context.Context, r *reading, path string, filter url.Values, add func(Object),
) error {
	return r.client.eachPage(ctx, path, filter, func(p page) error {
		checksum, size := p.checksum(path)
		decode := func() error { return decodeItems(p, add) }
		if r.isAsBefore(checksum) && r.heldBytes+size <= mostHeld {
			r.held = append(r.held, decode)
			r.heldBytes += size
		} else {
			r.decodeHeld()
			err := decode()
			if err != nil {
				return err
			}
		}
		r.cluster.Checksums = append(r.cluster.Checksums, checksum)
		return nil
	})
}

// checksum leaves out the list's resourceVersion, which changes with every write anywhere in the cluster.
func (p page) checksum(path string) (sum uint64, size int) {
	digest := xxhash.New()
	_, _ = digest.WriteString(path) // a digest takes everything
	_, _ = digest.Write(p.array)
	size = len(p.array)
	for _, message := range p.messages {
		_, _ = digest.Write(message)
		size += len(message)
	}
	// A last page differs from one that more will follow.
	_ = binary.Write(digest, binary.LittleEndian, p.next == "")
	return digest.Sum64(), size
}

func (r *reading) isAsBefore(checksum uint64) bool {
	position := len(r.cluster.Checksums)
	return r.earlier != nil && position < len(r.earlier.Checksums) && r.earlier.Checksums[position] == checksum
}

func (r *reading) decodeHeld() {
	for _, decode := range r.held {
		_ = decode() // the earlier reading decoded the same bytes
	}
	r.held = nil
	r.earlier = nil
}

// soFar is a cluster with the items of every listing that has been read to its end.
func (r *reading) soFar() *workload.Cluster {
	if r.earlier != nil {
		return r.earlier
	}
	return r.cluster
}

// finish returns the earlier reading if nothing differed.
func (r *reading) finish() *workload.Cluster {
	if r.earlier != nil && len(r.earlier.Checksums) == len(r.cluster.Checksums) && r.earlier.Unread == r.cluster.Unread {
		return r.earlier
	}
	r.decodeHeld()
	return r.cluster
}
