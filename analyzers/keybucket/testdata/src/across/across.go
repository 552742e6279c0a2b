// Package across reduces the hashes of another package.
package across

import "across/keys"

func Get(table []string, key string) string {
	return table[keys.Hash(key)%7] +
		table[keys.JavaHash(key)%7] + // want `in JavaHash`
		table[keys.Code(key)%7] // want `in Code`
}
