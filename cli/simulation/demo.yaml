question: Customers have paid, but their orders are not confirmed. Why?
start: "2026-03-01T10:00:00Z"
minutes: 10
baseline_minutes: 20
namespace: shop
version: 2.13.4
components:
  gateway:
    operation: POST /checkout
    own_ms: 4
    per_minute: 20
    calls: [checkout]
    logs: ["Accepted checkout of order {order}"]
    nodes: [node-a, node-b]
    owner: team-edge
  webhooks:
    operation: POST /webhooks/payment
    own_ms: 3
    per_minute: 16
    calls: [payment-callback]
    logs: ["Received a payment notice for order {order}"]
    nodes: [node-b, node-c]
    owner: team-edge
  checkout:
    operation: POST /orders
    own_ms: 12
    calls: [inventory, payment]
    logs: ["Placing order {order}", "Placed order {order}"]
    nodes: [node-a, node-c]
    owner: team-orders
  inventory:
    operation: POST /reserve
    own_ms: 8
    calls: [stock-db]
    logs: ["Reserving stock for order {order}", "Reserved stock for order {order}"]
    nodes: [node-b, node-c]
    owner: team-stock
  payment:
    operation: POST /charge
    own_ms: 10
    calls: [api.bank.example]
    logs: ["Charging order {order} for buyer@example.com", "Charge of order {order} is pending"]
    nodes: [node-a, node-b]
    owner: team-payments
  payment-callback:
    operation: POST /callback
    own_ms: 9
    calls: [orders]
    logs: ["Verifying the callback of order {order}", "Callback of order {order} handled"]
    nodes: [node-a, node-c]
    dead_letters: payment-callback.dlq
    owner: team-payments
  orders:
    operation: POST /confirm
    own_ms: 7
    calls: [orders-db]
    logs: ["Confirming order {order}", "Confirmed order {order}"]
    nodes: [node-b, node-c]
    owner: team-orders
  stock-db: {kind: database, operation: UPDATE stock, own_ms: 4, owner: team-data}
  orders-db: {kind: database, operation: UPDATE orders, own_ms: 5, owner: team-data}
  api.bank.example: {kind: external, operation: POST /v1/charges, own_ms: 90}
  payment-callback.dlq: {kind: queue, operation: publish, own_ms: 1, owner: team-payments}
faults:
  - target: payment-callback
    minute: 3
    share: 0.7
    version: 2.14.0
    exception: |-
      java.lang.NullPointerException: Cannot invoke "Coupon.amount()" because "coupon" is null
      	at shop.payment.CallbackHandler.settle(CallbackHandler.java:88)
      	at shop.payment.CallbackHandler.handle(CallbackHandler.java:41)
changes:
  - {service: inventory, minute: -6, kind: config, summary: Raised the cache lifetime of stock counts}
  - {service: payment-callback, minute: 2.8, kind: deploy, summary: "Deployed 2.14.0, which settles coupons in the callback",
     before: 2.13.4, after: 2.14.0}
