// Package keybucket is broken on purpose: about half of all keys have a negative
// hash, and so are sent to a task that does not exist.
package keybucket

import "hash/crc32"

// A Router sends all messages with one key to the same task.
type Router struct {
	inboxes []chan<- []byte
}

// New returns a router with one inbox for each task.
func New(inboxes ...chan<- []byte) *Router {
	return &Router{inboxes: inboxes}
}

// Route delivers a message.
func (r *Router) Route(key, message []byte) {
	hash := int32(crc32.ChecksumIEEE(key))
	r.inboxes[int(hash)%len(r.inboxes)] <- message
}
