package inband

import (
	"context"
	"hash/crc32"

	"github.com/fsmaudit/fsmaudit/managers/inband/internal/store"
)

// A batch is one window on one port: the changes that precede it, and its tuples.
// Each port carries exactly one for each window, so a DAG of them cannot deadlock.
type batch struct {
	changes []store.Change
	tuples  []Tuple
}

// portBacklog is how many windows a sender may be ahead of a receiver.
const portBacklog = 2

// An outlet leads to the partitions of the nodes that read from an input or a partition.
type outlet struct {
	nodes [][]chan batch
}

func (o *outlet) connect(partitions []*partition) {
	var ports []chan batch
	for _, p := range partitions {
		port := make(chan batch, portBacklog)
		ports, p.ports = append(ports, port), append(p.ports, port)
	}
	o.nodes = append(o.nodes, ports)
}

// send gives each partition all of the changes, and its share of the tuples.
func (o *outlet) send(ctx context.Context, whole batch) error {
	for _, ports := range o.nodes {
		shares := make([][]Tuple, len(ports))
		for _, tuple := range whole.tuples {
			share := crc32.ChecksumIEEE([]byte(tuple.Key)) % uint32(len(ports))
			shares[share] = append(shares[share], tuple)
		}
		for i, port := range ports {
			select {
			case port <- batch{changes: whole.changes, tuples: shares[i]}:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	}
	return nil
}

func (o *outlet) close() {
	for _, ports := range o.nodes {
		for _, port := range ports {
			close(port)
		}
	}
}
