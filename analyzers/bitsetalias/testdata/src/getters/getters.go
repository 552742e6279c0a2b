// Package getters changes what other packages and interfaces hand out.
package getters

import (
	"context"
	"fmt"
	"math/big"

	"getters/store"

	"github.com/RoaringBitmap/roaring/v2"
)

func Serve(s *store.Store, filter *roaring.Bitmap) {
	rows := s.Rows()
	rows.And(filter) // want `Serve changes the result of s.Rows`
	fmt.Println(rows.ToArray())
}

func ServeVisible(s *store.Store, filter *roaring.Bitmap) {
	rows := s.Visible()
	rows.And(filter)
	fmt.Println(rows.ToArray())
}

func HandleDeletion(s *store.Store, dead *roaring.Bitmap) bool {
	s.Rows().AndNot(dead)
	rows := s.MutableRows()
	rows.AndNot(dead)
	return rows.IsEmpty()
}

func CountKept(s *store.Store, filter *roaring.Bitmap) uint64 {
	rows := s.Rows()
	store.Keep(rows, filter) // want `CountKept changes the result of s.Rows`
	return rows.GetCardinality()
}

func Fee(gas *big.Int) *big.Int {
	return store.MinFee.Mul(store.MinFee, gas) // want `the global MinFee`
}

func Markup(o store.Oracle) *big.Int {
	quote, floor := o.Quote(), o.Floor()
	quote.Add(quote, store.Big1)
	floor.Add(floor, quote) // want `Markup changes the result of o.Floor`
	return floor
}

func CountLive(source store.Source, filter *roaring.Bitmap) uint64 {
	dead := source.Dead()
	dead.Or(filter)
	live, _ := source.Live(0)
	live.AndNot(dead) // want `changes the result of source.Live`
	return live.GetCardinality()
}

type Team struct{ all, away store.Names }

func (t *Team) IsPresent(name string) bool {
	t.all.Drop(t.away) // want `IsPresent changes t.all`
	return t.all.Has(name)
}

type Priced interface{ Price() *big.Int }

// The one implementation in sight returns a fresh value.
func Doubled(p Priced) *big.Int {
	price := p.Price()
	return price.Lsh(price, 1)
}

type Block struct{ Number *big.Int }

type Chain interface {
	Head() *Block
	Balance(account string) *big.Int
	SetBalance(account string, balance *big.Int)
	BaseFee(ctx context.Context) *big.Int
	ComputeReward() *big.Int
}

func IsEpochEnd(chain Chain) bool {
	number := chain.Head().Number
	number.Add(number, store.Big1) // want `IsEpochEnd changes chain.Head\(\).Number`
	return number.Bit(0) == 0
}

func OnPurchase(chain Chain, account string, price *big.Int) {
	balance := chain.Balance(account)
	balance.Sub(balance, price)
	chain.SetBalance(account, balance)
}

func Bid(ctx context.Context, chain Chain) *big.Int {
	fee, reward := chain.BaseFee(ctx), chain.ComputeReward()
	reward.Rsh(reward, 1)
	return fee.Add(fee, reward)
}

type Bidder interface{ Tip() *big.Int }

type fixedBid struct{ tip *big.Int }

func (f fixedBid) Tip() *big.Int { return new(big.Int).Set(f.tip) }

type relayedBid struct{ Inner Bidder }

func (r relayedBid) Tip() *big.Int { return r.Inner.Tip() }

func EffectiveTip(bidder Bidder, base *big.Int) *big.Int {
	tip := bidder.Tip()
	return tip.Sub(tip, base)
}

// verifyFunds expects the account to be stored in the chain.
func verifyFunds(chain Chain, account string, fee *big.Int) (bool, error) {
	left := chain.Balance(account)
	left.Sub(left, fee) // want `verifyFunds changes the result of chain.Balance`
	return left.Sign() > 0, nil
}
