// Kept for the tab only, so that every run starts clean. The sign-in is for show and guards nothing.
import type { Item } from "./model";

export const isLoggedIn = (): boolean => sessionStorage.getItem("shop.user") !== null;

export const logIn = (user: string): void => sessionStorage.setItem("shop.user", user);

export function logOut(): void {
  sessionStorage.removeItem("shop.user");
  sessionStorage.removeItem("shop.cart");
}

export const loadCart = (): Item[] => JSON.parse(sessionStorage.getItem("shop.cart") ?? "[]") as Item[];

export const saveCart = (items: Item[]): void => sessionStorage.setItem("shop.cart", JSON.stringify(items));
