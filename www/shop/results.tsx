// The product search results.

import { useEffect, useState } from "preact/hooks";
import { api } from "./api";
import { ProductArt } from "./art";
import { Problem } from "./form";
import { money, type Product } from "./model";

export function Results({ query, onAdd }: { query: string; onAdd: (product: Product) => void }) {
  const [products, setProducts] = useState<Product[]>();
  const [error, setError] = useState<string>();

  useEffect(() => {
    api<Product[]>(`products?q=${encodeURIComponent(query)}`).then(setProducts, () =>
      setError("The products could not be loaded. Search again."),
    );
  }, [query]);

  if (error) return <Problem name="search" error={error} />;
  if (!products) {
    return (
      <section class="stack" aria-label="Products" aria-busy="true">
        <p class="muted">Loading…</p>
        <div class="products">
          {[1, 2, 3].map((key) => (
            <div key={key} class="skeleton" />
          ))}
        </div>
      </section>
    );
  }
  if (products.length === 0) {
    return (
      <div class="card empty" role="status">
        <h2>No results for “{query}”</h2>
        <p class="muted">Try another word, such as “tent”.</p>
      </div>
    );
  }
  return (
    <section class="stack" aria-label="Products">
      <p class="muted" role="status">
        {products.length === 1 ? "1 product" : `${products.length} products`}
        {query && ` for “${query}”`}
      </p>
      <ul class="products">
        {products.map((product) => (
          <li key={product.id} class="card product">
            <ProductArt id={product.id} />
            <h2 id={product.id}>{product.name}</h2>
            <p class="muted">{product.blurb}</p>
            <div class="row">
              <strong>{money(product.cents)}</strong>
              <button type="button" aria-describedby={product.id} onClick={() => onAdd(product)}>
                Add to cart
              </button>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
